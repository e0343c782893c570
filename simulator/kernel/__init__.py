"""Running a project's own C++ on a simulated chip."""
