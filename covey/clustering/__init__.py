"""Documents -> Space -> groups -> labels. `pipeline` tells the whole story."""
