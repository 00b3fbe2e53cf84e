new Promise((resolve) => setTimeout(resolve, 10, "awaited"));
