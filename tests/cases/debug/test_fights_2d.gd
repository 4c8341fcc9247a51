extends "res://cases/debug/fight_cases.gd"
