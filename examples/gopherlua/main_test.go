package main

func Example() {
	main()
	// Output:
	// ["session:welcome",{"playerId":1,"identifier":"ada"}]
	// ["chat:addMessage",{"type":"system","author":"server","text":"You bought a lamp, and have 70 coins left."}]
	// ["session:closed","server_shutdown"]
}
