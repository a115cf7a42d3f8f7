"""Value types that know no tensor. Upstream: ``c10/core``."""
