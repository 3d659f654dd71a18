// Made by scripts/generate_types.py from server/cuelight/lsp/*_messages.py. Do not edit.

export interface ClientRequests {
  "cuelight/tests/list": { params: SuiteParams; result: TestListing };
  "cuelight/tests/run": { params: RunTestsParams; result: TestReport };
  "cuelight/tests/map": { params: SuiteParams; result: RoutingMap };
  "cuelight/tests/draft": { params: SuiteParams; result: SavedTests };
  "cuelight/tests/corrections": { params: CorrectionsParams; result: Corrections };
  "cuelight/tests/checkArguments": { params: TypedArguments; result: ArgumentsCheck };
  "cuelight/tests/save": { params: SaveTestParams; result: SavedTests };
  "cuelight/tests/fix": { params: FixParams; result: OfferedFixes };
  "cuelight/preview/start": { params: StartParams; result: PreviewState };
  "cuelight/preview/retry": { params: PreviewParams; result: PreviewState };
  "cuelight/preview/stop": { params: PreviewParams; result: null };
  "cuelight/preview/cancel": { params: PreviewParams; result: null };
  "cuelight/preview/setOptions": { params: OptionsParams; result: PreviewState };
  "cuelight/preview/newConversation": { params: PreviewParams; result: PreviewState };
  "cuelight/preview/connectMcp": { params: TargetParams; result: PreviewState };
  "cuelight/preview/setCredential": { params: TargetParams; result: null };
  "cuelight/preview/setUpStandIn": { params: TargetParams; result: StandIn };
  "cuelight/preview/why": { params: WhyParams; result: Why };
  "cuelight/preview/prompt": { params: PromptParams; result: null };
  "cuelight/preview/rerun": { params: RerunParams; result: null };
  "cuelight/preview/cardAction": { params: CardActionParams; result: null };
  "cuelight/preview/openLog": { params: OpenLogParams; result: OpenedLog };
  "cuelight/preview/diagnosticLog": { params: LogParams; result: Draft };
  "cuelight/preview/feedbackReport": { params: ReportParams; result: Draft };
}

export interface ServerNotifications {
  "cuelight/tests/changed": SuiteParams;
  "cuelight/tests/fixProgress": FixProgress;
  "cuelight/preview/turn": TurnMessage;
  "cuelight/preview/state": PreviewState;
}

export interface ServerRequests {
  "cuelight/preview/confirm": { params: ConfirmParams; result: ConfirmResult };
  "cuelight/preview/credential": { params: CredentialParams; result: CredentialResult };
  "cuelight/preview/languageModel": { params: LanguageModelParams; result: LanguageModelResult };
}

export interface ActionEntry {
  id: string;
  name: string;
  full_id: string;
  version: string;
  matched: MatchedFunction[];
  empty_state: string;
  place: Place | null;
}

export interface AdaptiveCard {
  function: string;
  action: string;
  template: unknown;
  data: unknown;
  image_hosts: string[];
  image_note: string;
  place: Place | null;
}

export interface Advice {
  code: string;
  message: string;
  severity: "error" | "warning" | "info";
  file: string | null;
  line: number | null;
  column: number | null;
  offer: Offer | null;
}

export interface ArgumentsCheck {
  problem: string;
}

export interface Button {
  answer: "allow" | "always" | "cancel";
  label: string;
}

export interface CapabilityEntry {
  name: string;
  status: "not_used" | "ok" | "failed" | "not_simulated";
  status_text: string;
  tone: "good" | "neutral" | "warning" | "bad";
  scope: string[];
  reason: string;
  search_text: string;
  results: CapabilityResult[];
  latency_ms: number | null;
  log: string[];
  place: Place | null;
  offer: Offer | null;
}

export interface CapabilityResult {
  source: string;
  text: string;
  title: string;
  location: string;
  line: number | null;
  score: number | null;
}

export interface CardActionParams {
  preview_id: string;
  action: string;
  verb: string;
  data: unknown;
}

export interface Choice {
  reasoner: string;
  model: string | null;
  confidence: "confident" | "likely" | "close_call" | null;
  confidence_text: string;
  description: string;
}

export interface ConfirmParams {
  preview_id: string;
  confirmation: Confirmation;
}

export interface ConfirmResult {
  answer: "allow" | "always" | "cancel";
}

export interface Confirmation {
  function: string;
  action: string;
  title: string;
  body: string;
  destination: string;
  data: unknown;
  notes: string[];
  mocked: boolean;
  buttons: Button[];
}

export interface CorrectionOption {
  label: string;
  description: string;
  functions: string[];
  capabilities: string[] | null;
  arguments: string | null;
}

export interface Corrections {
  options: CorrectionOption[];
}

export interface CorrectionsParams {
  uri: string;
  prompt: string;
  turn: Turn | null;
}

export interface Count {
  label: string;
  value: number;
  tone: "good" | "neutral" | "warning" | "bad";
}

export interface CredentialParams {
  preview_id: string;
  key: string;
  prompt: string;
  replace: boolean;
}

export interface CredentialResult {
  value: string | null;
}

export interface Draft {
  filename: string;
  text: string;
}

export interface Execution {
  function: string;
  action: string;
  status: "ok" | "failed" | "timed_out" | "throttled" | "declined" | "missing_arguments" | "not_simulated";
  status_text: string;
  tone: "good" | "neutral" | "warning" | "bad";
  mocked: boolean;
  origin: string;
  started: string;
  ended: string;
  latency_ms: number | null;
  request: Request | null;
  response: Response | null;
  error: string;
  curl: string;
}

export interface FixParams {
  uri: string;
  test_id: string | null;
  prompt: string;
  functions: string[];
  writer: ReasonerSettings;
  reasoner: ReasonerSettings;
}

export interface FixProgress {
  message: string;
}

export interface LanguageModelParams {
  model: string;
  messages: ModelMessage[];
  tools: ModelTool[];
}

export interface LanguageModelResult {
  text: string;
  tool_calls: ModelToolCall[];
  error: string;
  error_code: string;
}

export interface LogParams {
  turn: Turn;
  kind: "execution" | "capability";
  index: number;
}

export interface MatchedFunction {
  function: string;
  action: string;
  tier: string;
  tier_text: string;
  score: number | null;
  selected: boolean;
  place: Place | null;
}

export interface Metadata {
  agent_name: string;
  agent_id: string;
  agent_version: string;
  conversation_id: string;
  request_id: string;
  is_local: boolean;
  environment: string;
  knowledge_summary: string;
}

export interface ModelMessage {
  role: "user" | "assistant" | "tool";
  text: string;
  tool_calls: ModelToolCall[];
  tool_call_id: string;
}

export interface ModelTool {
  name: string;
  description: string;
  input_schema: unknown;
}

export interface ModelToolCall {
  id: string;
  name: string;
  arguments: unknown;
}

export interface Offer {
  kind: "retry" | "connect_mcp" | "stand_in" | "credential";
  label: string;
  target: string;
}

export interface OfferedFix {
  title: string;
  description: string;
  detail: string;
  file: string;
  before: string;
  after: string;
  range: [number, number, number, number];
  text: string;
}

export interface OfferedFixes {
  message: string;
  fixes: OfferedFix[];
}

export interface OpenLogParams {
  text: string;
  name: string;
  uri: string | null;
}

export interface OpenedLog {
  cards: TurnMessage[];
}

export interface OptionsParams {
  preview_id: string;
  options: PreviewOptions;
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface PreviewOptions {
  environment: string | null;
  live: boolean;
  server: string;
  throttle: boolean;
  confirm_mocked: boolean;
  timeout_seconds: number;
  reasoner: ReasonerSettings;
  locale: string;
}

export interface PreviewParams {
  preview_id: string;
}

export interface PreviewState {
  preview_id: string;
  root: string;
  connected: boolean;
  status: string;
  agent_name: string;
  description: string;
  disclaimer: string;
  starters: StarterEntry[];
  conversation_id: string;
  developer_mode: boolean;
  options: PreviewOptions;
  environments: string[];
  live_blocked: string;
  notices: Advice[];
  max_prompt_length: number;
}

export interface PromptParams {
  preview_id: string;
  prompt: string;
}

export interface RankedFunction {
  function: string;
  action: string;
  score: number;
  matched: boolean;
  selected: boolean;
}

export interface ReasonerSettings {
  kind: "builtin" | "editor" | "endpoint";
  model: string;
  endpoint: string;
}

export interface ReportParams {
  turn: Turn;
  comment: string;
}

export interface Request {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: unknown;
}

export interface RerunParams {
  preview_id: string;
  action: string;
  function: string;
  arguments: string;
}

export interface Response {
  status: number;
  headers: Record<string, string>;
  body: unknown;
}

export interface RoutingMap {
  title: string;
  html: string;
}

export interface RunTestsParams {
  uri: string;
  ids: string[];
  reasoner: ReasonerSettings;
}

export interface SaveTestParams {
  uri: string;
  turns: Turn[];
  unsaved: string[];
  correction: CorrectionOption | null;
}

export interface SavedTests {
  message: string;
  place: Place;
  failing_id: string | null;
}

export interface SelectedFunction {
  function: string;
  action: string;
  arguments: Record<string, unknown>;
  missing: string[];
  origins: Record<string, string>;
  place: Place | null;
}

export interface Source {
  title: string;
  subtitle: string;
  url: string | null;
  file: string | null;
}

export interface StandIn {
  message: string;
  place: Place;
}

export interface StartParams {
  uri: string;
  options: PreviewOptions;
}

export interface StarterEntry {
  title: string;
  text: string;
}

export interface Step {
  kind: "match" | "confirm" | "execute" | "search" | "reason";
  label: string;
  start_ms: number;
  duration_ms: number;
  tone: "good" | "neutral" | "warning" | "bad";
}

export interface SuiteParams {
  uri: string;
}

export interface TargetParams {
  preview_id: string;
  target: string;
}

export interface TestEntry {
  id: string;
  name: string;
  line: number;
  end_line: number;
  note: string;
}

export interface TestFailure {
  message: string;
  place: Place | null;
  expected: string | null;
  actual: string | null;
}

export interface TestListing {
  file: string;
  tests: TestEntry[];
  problem: string;
}

export interface TestOutcome {
  id: string;
  status: "passed" | "failed" | "skipped";
  milliseconds: number;
  failures: TestFailure[];
  fixable: boolean;
}

export interface TestReport {
  outcomes: TestOutcome[];
  text: string;
}

export interface Turn {
  prompt: string;
  reply: string;
  has_card: boolean;
  metadata: Metadata;
  choice: Choice;
  headline: string;
  tone: "good" | "neutral" | "warning" | "bad";
  summary: Count[];
  ranking: RankedFunction[];
  matched: MatchedFunction[];
  selected: SelectedFunction[];
  executions: Execution[];
  actions: ActionEntry[];
  empty_state: string;
  capabilities: CapabilityEntry[];
  troubleshooting: Advice[];
  citations: Source[];
  adaptive_cards: AdaptiveCard[];
  timeline: Step[];
  started: string;
  duration_ms: number;
  simulated: boolean;
}

export interface TurnMessage {
  preview_id: string;
  turn: Turn;
  show_card: boolean;
  text: string;
}

export interface TypedArguments {
  text: string;
}

export interface Why {
  function: string;
  action: string;
  reason: string;
  score: number;
  words: string[];
  rival: string | null;
  margin: number;
  place: Place | null;
}

export interface WhyParams {
  preview_id: string;
  request_id: string;
  prompt: string;
  action: string;
  function: string;
}
