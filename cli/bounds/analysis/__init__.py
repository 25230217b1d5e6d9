"""From stored runs to findings. Nothing here fits a classifier."""
