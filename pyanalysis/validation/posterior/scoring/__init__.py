"""From the reference and some draws to normal scores, which are standard normal if the draws are right."""
