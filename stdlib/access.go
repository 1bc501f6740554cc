package stdlib

func defineAccess(api) {}
