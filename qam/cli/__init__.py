"""The `qam` command. Its modules import heavy libraries only inside a running command."""
