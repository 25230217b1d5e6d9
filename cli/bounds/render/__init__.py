"""From findings to text and pictures. Renderers format; they decide nothing."""
