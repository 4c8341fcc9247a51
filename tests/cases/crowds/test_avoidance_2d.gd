extends "res://cases/crowds/crowd_case.gd"
