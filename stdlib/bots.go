package stdlib

func defineBots(api) {}
