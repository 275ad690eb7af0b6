"""The experiments of Teufel and Moens (1999). Start at `runner`."""
