"""What takes a result into a paper: its methods, references, repeating command and report."""
