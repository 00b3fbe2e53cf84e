document.title = "remote script ran";
