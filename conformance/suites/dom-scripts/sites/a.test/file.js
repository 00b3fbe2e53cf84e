log.push("file");
