"""Trusted: any network, by cutting its box into polytopes on which it is affine, or nearly."""
