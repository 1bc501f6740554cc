package stdlib

func defineFiles(api) {}
