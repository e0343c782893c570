"""From a call to the signature that serves it, or to a refusal."""
