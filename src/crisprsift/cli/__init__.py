"""One small module per tool: arguments, streams and exit codes."""
