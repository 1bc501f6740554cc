package stdlib

func defineACL(api) {}
