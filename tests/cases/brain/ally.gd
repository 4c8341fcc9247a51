extends Node
## A script to type an array with.
