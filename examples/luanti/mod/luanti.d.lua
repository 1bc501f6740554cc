---@meta
-- The parts of Luanti's API that the mod uses, for lua-language-server. The game does not load this file.

---@alias Vector { x: number, y: number, z: number }
---@alias Node { name: string }
---@alias NodeDefinition { walkable: boolean, liquidtype: string, damage_per_second: number? }
---@alias HealthReason { type: string, object: Object?, node: string?, readyroom: boolean? }
---@alias HttpResponse { succeeded: boolean, code: integer, data: string }
---@alias Auth { privileges: table<string, true?> }

---@class ItemStack
---@field get_name fun(self: ItemStack): string
---@field get_count fun(self: ItemStack): integer
---@field set_count fun(self: ItemStack, count: integer)
---@field get_stack_max fun(self: ItemStack): integer

---@class Inventory
---@field add_item fun(self: Inventory, list: string, stack: ItemStack): ItemStack

---@class Object
---@field get_player_name fun(self: Object): string
---@field get_pos fun(self: Object): Vector
---@field set_pos fun(self: Object, position: Vector)
---@field get_attach fun(self: Object): Object?
---@field set_attach fun(self: Object, parent: Object)
---@field set_detach fun(self: Object)
---@field remove fun(self: Object)

---@class Player: Object
---@field get_hp fun(self: Player): integer
---@field set_hp fun(self: Player, health: integer, reason: HealthReason)
---@field respawn fun(self: Player)
---@field get_properties fun(self: Player): { hp_max: integer }
---@field get_look_horizontal fun(self: Player): number
---@field set_look_horizontal fun(self: Player, radians: number)
---@field get_nametag_attributes fun(self: Player): { text: string }
---@field set_nametag_attributes fun(self: Player, attributes: { text: string })
---@field get_inventory fun(self: Player): Inventory
---@field get_wielded_item fun(self: Player): ItemStack

---@class Settings
---@field get fun(self: Settings, name: string): string?
---@field get_bool fun(self: Settings, name: string): boolean?

---@class Core
---@field settings Settings
---@field registered_chatcommands table<string, table>
---@field registered_items table<string, table>
---@field registered_nodes table<string, NodeDefinition>
---@field registered_privileges table<string, table>
---@field add_entity fun(position: Vector, name: string): Object?
---@field after fun(seconds: number, callback: fun())
---@field chat_send_player fun(name: string, text: string)
---@field close_formspec fun(name: string, form: string)
---@field disconnect_player fun(name: string, reason: string)
---@field emerge_area fun(from: Vector, to: Vector, callback: fun(block: Vector, action: integer, left: integer))
---@field format_chat_message fun(name: string, text: string): string
---@field get_auth_handler fun(): { get_auth: fun(name: string): Auth? }
---@field get_connected_players fun(): Player[]
---@field get_modpath fun(mod: string): string
---@field get_node fun(position: Vector): Node
---@field get_player_ip fun(name: string): string?
---@field get_player_privs fun(name: string): table<string, true?>
---@field get_us_time fun(): integer
---@field log fun(level: "action"|"warning"|"error", text: string)
---@field notify_authentication_modified fun(name: string)
---@field parse_json fun(json: string): any
---@field write_json fun(value: any): string?
---@field request_http_api? fun(): { fetch: fun(request: table, callback: fun(response: HttpResponse)) }?
---@field set_timeofday fun(fraction: number)
---@field sha1 fun(data: string): string
---@field register_chatcommand fun(name: string, definition: table)
---@field register_entity fun(name: string, definition: table)
---@field register_privilege fun(name: string, definition: table)
---@field register_globalstep fun(callback: fun())
---@field register_on_chat_message fun(callback: fun(name: string, text: string): boolean?)
---@field register_on_chatcommand fun(callback: fun(name: string, command: string, arguments: string): boolean)
---@field register_on_cheat fun(callback: fun(player: Player, cheat: { type: string }))
---@field register_on_dieplayer fun(callback: fun(player: Player, reason: HealthReason))
---@field register_on_dignode fun(callback: fun(position: Vector, node: Node, digger: Object?))
---@field register_on_joinplayer fun(callback: fun(player: Player))
---@field register_on_leaveplayer fun(callback: fun(player: Player, timed_out: boolean))
---@field register_on_mods_loaded fun(callback: fun())
---@field register_on_placenode fun(callback: fun(position: Vector, node: Node, placer: Object?))
---@field register_on_player_hpchange fun(callback: HealthModifier, is_modifier: true)
---@field register_on_punchplayer fun(callback: fun(player: Player): boolean)
core = {}

---@alias HealthModifier fun(player: Player, change: integer, reason: HealthReason): integer, boolean?

---@class VectorLibrary
---@field equals fun(a: Vector, b: Vector): boolean
vector = {}

---@param item string
---@return ItemStack
function ItemStack(item) end

---@generic T: table
---@param original T
---@return T
function table.copy(original) end
