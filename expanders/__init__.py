"""The forms, in a folder for each kind. A file holds one form, with its size and its listing."""
