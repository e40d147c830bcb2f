"""What people see, in cleared text and with no front end in mind."""
