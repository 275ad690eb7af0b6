"""The features of sentences, in one module for each family. Start at `prepared`."""
