package stdlib

func defineBags(api) {}
