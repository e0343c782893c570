"""An operator's kernel and tiling function, generated or left as a stub."""
