"""Tables that are kept elsewhere: in databases, lakes and frames."""
