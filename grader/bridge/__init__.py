"""Lets two processes use each other's objects: an instructor's tests in one, a student's code in the other.

A *plain value*, such as a list or a date, crosses as a copy. Any other object stays where it is, and the other
side gets a *handle* that forwards to it. A handle's class is a *mirror* of the object's class.
"""
