"""From a file or a DataFrame to tables: cells, with their titles, headers and totals taken off."""
