"""The mahjong service, with Xuezhan for four seats and for six. `xuezhan` joins its parts."""
