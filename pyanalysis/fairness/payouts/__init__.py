"""Does a machine pay back what it claims?"""
