from datetime import datetime

now = None
while now is None:
    try:
        now = datetime.strptime(input("What time is it? "), "%H:%M")
    except:
        pass
print((23 - now.hour) * 60 + 60 - now.minute)
