"""From bytes to rows and cells. Every reader of a table is built on `table.Table`."""
