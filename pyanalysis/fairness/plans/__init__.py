"""How many rolls or trials would tell?"""
