"""The application: command line, web server, storage and the tablet's pages."""
