throw new RangeError("from an import");
