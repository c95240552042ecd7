while True:
    try:
        hours, minutes = map(int, input("Time: ").split(":"))
        if 0 < hours < 24 and 0 <= minutes < 60:
            print(1440 - hours * 60 - minutes)
            break
    except:
        pass
