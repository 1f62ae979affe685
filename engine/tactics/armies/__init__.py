"""The army builder: units with their options and skills, and platoons and companies of them."""
