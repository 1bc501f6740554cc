package stdlib

func defineExports(api) {}
