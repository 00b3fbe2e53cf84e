document.documentElement.dataset.log = `${document.documentElement.dataset.log ?? ""}file `;
String("from the file");
