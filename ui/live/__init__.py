"""The live panel: one component that draws whatever HTML and charts a page's board returns."""
