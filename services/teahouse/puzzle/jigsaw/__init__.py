"""The rules of the jigsaw (神秘拼图). Its images are made in `pictures`."""
