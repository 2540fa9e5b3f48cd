"""The set phrases of classroom talk in English, Japanese and Chinese. Each is searched for in `plain` text."""

import re
import unicodedata


def plain(text: str) -> str:
    """In lower case, with ASCII punctuation, and without quotation marks."""
    folded = unicodedata.normalize("NFKC", text).lower().translate(str.maketrans("’、。—–", "',.--", '"“”「」'))
    return folded.strip()


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


_LEAD = r"^(?:(?:so|and|but|now|ok|okay|all right|alright|well|then|oh|ah|um|uh)\b[,.]? ){0,4}"
_CJK_LEAD = r"^(?:(?:はい|では|じゃあ|えっと|ああ?|好的?|那么?|嗯|啊),? ?){0,3}"
_END = r"[.?!,\- ]*$"
_CLAUSE = r"(?:^|[,.\-] ?)"
_STOP = r"(?:[,.!]|--|$)"
_ANYONE = r"(?:any ?(?:one|body)|some ?(?:one|body))"
_EVERYONE = r"(?:every ?(?:one|body)|you all|y'all|you guys|people)"
_WH = r"(?:what|why|how|which|where|when|who)"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|would|will|should|has|have)(?:n't)?"
_YES = r"(?:yeah|yes|yep|yup)"

# What kind of sentence it is.
INTERROGATIVE = _any_of(  # for words without punctuation
    rf"{_LEAD}(?:{_WH}(?:'s| {_AUXILIARY}| about| happens)|how (?:many|much)|which one|who (?:knows|thinks))\b",
    rf"{_LEAD}{_AUXILIARY} (?:you|we|i|there|{_ANYONE}|{_EVERYONE})\b",
    rf"{_LEAD}(?:(?:is|does|was|would) (?:it|this|that)|any (?:\w+ )?(?:questions|ideas|guesses))\b",
    r"(?:ですか|ますか|ませんか|でしょうか|ましたか|でしたか|[吗嗎])\.?$",
    r"^(?:为什么|為什麼|谁|誰能)|(?:是什么|是什麼|是多少|怎么办|怎麼辦)呢?$",
)
CLEFT = _any_of(r"^(?:\w+,? ){0,2}what\b.* is,? (?:that|we|you|i|to)\b")  # "What happens is that…" only looks like one
OPEN_QUESTION = _any_of(rf"{_LEAD}{_WH}\b", r"なぜ|どうして|どう|何|どこ|为什么|為什麼|怎[么麼]|什[么麼]|哪")
ASKING_FOR_MORE = _any_of(rf"\b{_WH}\?$")  # as in "Divided by what?"
REQUEST = _any_of(  # a question in the form of an order
    rf"{_LEAD}(?:{_ANYONE} (?:please )?(?:tell|give|remind) (?:me|us)|(?:please )?tell me,? {_WH}|shout (?:it )?out)\b",
    r"答えて(?:みて)?ください|[请請].{0,6}回答一下|[谁誰][来來][说說]",
)
CHECK = _any_of(
    r"\b(?:any|other|more|further|have|got) (?:\w+ ){0,2}(?:questions?|comments|concerns|confusions?)\b",
    rf"{_LEAD}(?:questions|comments)\b|\bquestions (?:so far|about|on|before)\b|{_LEAD}anything (?:else|unclear){_END}",
    rf"{_LEAD}(?:(?:does|did|do|is) )?(?:(?:that|this|it|all|everything) ){{0,2}}(?:kind of )?mak(?:es?|ing) sense\b",
    rf"{_LEAD}(?:(?:is|was) )?(?:(?:that|this|it|all|everything) ){{1,2}}(?:\w+ly )?(?:clear"
    r"|ok|okay|cool|all ?right)\b",
    rf"\b{_EVERYONE} (?:\w+ )?(?:ok|okay|good|cool|happy|clear|comfortable|with me|on board|agrees?|follow\w*|ready)\b",
    r"\bevery ?(?:one|body) (?:sees?|gets?|got|buys?|understands?|ha(?:ve|s)|done|finished)\b",
    rf"{_LEAD}(?:are )?(?:you|we) (?:all |still )?(?:with me"
    rf"|following|good|ok|okay|clear|ready)(?: so far)?\b.{{0,12}}$",
    rf"{_LEAD}(?:do |did )?(?:you )?(?:follow|understand|understood"
    rf"|got (?:it|that)|get it|clear|sounds? good|so far,? so good){_END}",
    rf"\bcan (?:you|{_EVERYONE}) (?:all )?(?:hear me|(?:see|read) (?:this|that|it|the (?:board|screen|slides?)))\b",
    rf"^(?!.*\b{_WH}\b)(?:\S+ ){{1,5}}(?:makes? sense|clear|(?:ok|okay|good) so far){_END}|{_LEAD}so far\?",
    rf"\b(?:is|are) (?:{_ANYONE}|you|we) (?:all )?(?:finished|done){_END}",
    r"\banswer (?:your|the) questions?\b|\b(?:going|was it|was that) too fast\b",
    r"質問.{0,6}(?:あり|ある|ない)|(?:大丈夫|よろしい|ここまで.{0,4}いい)で(?:す|しょう)か|(?:わ|分)かりましたか",
    r"有(?:没有|沒有|什么|什麼)?(?:问题|問題|疑问|疑問)[吗嗎]?\?|(?:明白|懂|清楚|理解|跟上)了?(?:[吗嗎]|没有|沒有)",
)
FILLER = _any_of(  # has a question mark, and asks nothing
    rf"{_LEAD}(?:you know what|guess what|really|ready|agreed?|you agree|hm+|why not|who knows|let's see){_END}",
    r"\b(?:what (?:am|was) i (?:saying|doing)|where (?:was i|were we|are my|is my)|what did i (?:do|say)|shall we)\b",
    r"\b(?:don't you think|why don't (?:you|we)|how's it going|how are you|what's your name)\b",
    r"\b(?:can|could|would) you (?:please )?(?:stand|sit|come|pass|hand|close|open|turn (?:on|off)|dim)\b",
)

# Whom a question is for.
INVITATION = _any_of(
    rf"{_LEAD}{_ANYONE}\b|\b(?:can|could|does|did|has|would|will) {_ANYONE}\b|\bany ?(?:one|body)\b.{{0,12}}$",
    r"\bwho (?:can|knows|wants|remembers|has an?|would like)\b|\b(?:can|could) you (?:tell|guess|give|think of)\b",
    r"\bany (?:\w+ )?(?:ideas?|guess(?:es)?|thoughts|suggestions?|takers|volunteers|answers)\b",
    r"\b(?:do|would) you (?:guys |all )?(?:think|expect|say|guess|reckon|predict|notice)\b|\bwhat's your guess\b",
    r"\b(?:yell|shout|call) (?:it )?out\b",
    r"(?:わ|分)かる(?:人|方)|誰か|どなたか|思いますか|[谁誰](?:能|来|來|知道)",
    r"有(?:没有|沒有)?(?:人|同[学學])|你[们們]?(?:觉得|覺得|认为|認為)",
)
SHOW_OF_HANDS = _any_of(
    r"\bhow many (?:of you|people (?:here|think|have|say))\b",
    r"\bwho (?:thinks|says|votes|here)\b|\b(?:your|of) hands?\b.{0,4}\bif\b",
    r"手を[挙あ]げて|[举舉][个個]?手",
)
REPORTED = _any_of(  # the teacher quotes a question, or sets one as the subject
    r"\b(?:might|may|could|'ll|to|we|they|people) (?:\w+ )?(?:ask|wonder|say|be (?:asking|wondering))\b",
    r"\bquestion (?:\w+ ){0,5}(?:is|was|becomes)\b|\b(?:says?|said|saying|asks?|asking|know),",
    r"かもしれません|可能[会會][问問]",
)
NUDGE = _any_of(
    rf"{_LEAD}(?:{_ANYONE}(?: else| knows?)?|(?:any )?(?:other )?(?:ideas|guesses|thoughts|suggestions|takers)){_END}",
    rf"{_LEAD}(?:no\?|come on|take a guess|don't be shy|just shout it out|what do you think){_END}",
    rf"{_CJK_LEAD}(?:誰か|どなたか|どうですか|有人知道[吗嗎]){_END}",
)
NOBODY = _any_of(
    rf"{_LEAD}(?:no ?(?:one|body)(?: \w+){{0,8}}\?|no (?:takers|ideas|guesses|volunteers)\b|no ?(?:one|body){_END})",
    r"\b(?:blank (?:faces|stares|looks)|tough crowd|crickets|don't all (?:answer|shout|speak) at once)\b",
    r"(?:誰も|だれも)?いませんか|いない(?:ようです|みたい|ですか)|[没沒]有?人(?:知道|回答|举手|舉手|[吗嗎]|\?)",
)

# The teacher gives a student the floor.
CALL = _any_of(
    rf"{_LEAD}(?:{_YES}[,.]? ?){{1,2}}(?:\w+)?\?$|(?:-- ?|^\w+, ){_YES}\?$",
    rf"{_CLAUSE}(?:go ahead|go for it|{_YES},? please"
    rf"|(?:{_YES},? )(?:in the (?:back|front|middle)|(?:over|back|up) there)){_END}",
    rf"{_LEAD}(?:in the (?:back|front|middle)|(?:over|back|up) there)\?$",
    rf"{_CJK_LEAD}(?:どうぞ|\w{{1,5}}(?:さん|くん|君)(?:,? ?どうぞ)?"
    rf"|[请請][说說讲講]|你[来來]?[说說]|[这這那]位同[学學]){_END}",
)
BARE_YES = _any_of(rf"{_LEAD}(?:{_YES}[,.]? ?){{1,2}}$")  # a call or a confirmation, by what follows
CALL_FOR_QUESTION = _any_of(
    rf"(?:{_LEAD}|-- ?)(?:{_YES},? )?(?:(?:is |was )?there(?:'s| is| was)? |(?:do )?you (?:have|had) )?"
    rf"(?:a |another |one more )?question(?:,? (?:(?:in|at) the \w+|(?:over |right |back |up )?t?here|{_YES}))?{_END}",
    rf"{_CJK_LEAD}(?:質問ですか|質問どうぞ|你有[问問][题題]){_END}",
)
PARDON = _any_of(
    rf"{_LEAD}(?:(?:i'm )?sorry|pardon(?: me)?|excuse me|what|what was that|come again|a what)\?$",
    r"\b(?:say (?:it|that) again|(?:a (?:little|bit) )louder|speak up|repeat that|(?:couldn't|can't|didn't) hear)\b",
    r"もう一度(?:お願い|言って)|聞こえません|再[说說]一[遍次]|大[声聲]一?[点點]",
)

# The teacher takes up what a student has said.
VERDICT = _any_of(
    rf"{_CLAUSE}(?:exactly|excellent|perfect|correct|precisely|awesome"
    rf"|fantastic|bingo|thank you|(?:very )?good|great|nice){_STOP}",
    rf"\b(?:that's|that is|you're) (?:\w+ly )?(?:right|correct|close|it){_STOP}|\b(?:you got it|well done|well said)\b",
    r"\b(?:good|great|nice|interesting) (?:answer|guess|idea|point|suggestion|thought|try|job|one)\b",
    rf"{_LEAD}(?:not quite|almost|close|try again){_STOP}|\bi(?: hear| heard|'m hearing)\b|\b{_ANYONE} (?:said|says)\b",
    r"その(?:通り|とおり)|正解|そうです[.,]|いいですね|惜しい|[没沒][错錯]",
    r"很好|非常好|正[确確][.,!]|[答说說]得?[对對]|不太[对對]",
)
ECHO_CONFIRMED = _any_of(  # as in "Seven, yes."
    rf"^(?!{_YES}|oh)(?:[^ ,]+ ){{0,3}}[^ ,]+, (?:{_YES}|exactly|correct|(?:very )?good|that's right){_STOP}",
    r"^[^,]{1,10}, ?(?:そうです|その通り|正解|[对對]|[没沒][错錯]|很好)[,.!]",
)
BARE_ANSWER = _any_of(r"^(?:no|nope|[\d./]+),", r"^(?:いいえ|不是|不[对對]),")  # and then its reason
ASSENT = _any_of(
    rf"{_LEAD}(?:(?:{_YES}|sure|absolutely|mm-?hm+|uh-?huh)\b(?!\?)|right{_STOP})|, (?:{_YES}|right)[.!]?$",
    r"^(?:はい|そう|うん|ええ|[对對]|是的|嗯)[,.!]|そうですね|^.{1,8}ですね\.?$",
)
OWN_ANSWER = _any_of(
    rf"{_LEAD}(?:well|let's|let me|i'll|i'm going|say|in other words|oops|sorry|i (?:get|mean)"
    r"|we'll|we're going|to (?:answer|see|do)|first|remember|imagine|suppose|if)\b",
    r"\b(?:turns out|the (?:answer|reason) is|(?:that|this|it) means)\b",
    r"^(?:それは|実は|なぜなら|答えは|まず|其[实實]|答案是|首先|我[们們][来來])",
)
GOES_ON = _any_of(
    r"^(?:so|and|but|now|ok|okay|all right|alright|or)\b", r"^(?:では|じゃあ|さて|那么|那麼|所以|接下[来來])"
)
NEXT_ITEM = _any_of(r"^(?:and|now|next|then|how about|what about)\b", r"^(?:では|じゃあ|次|那)")

# Students' questions.
WONDERING = _any_of(
    r"\b(?:i(?:'m| was| am)? (?:just )?(?:wonder(?:ing)?|curious|confused)|i (?:have|had) a question|my question is)\b",
    r"\bi (?:still )?don't (?:understand|get|see) (?:why|how|what)\b",
    r"質問(?:です|が|なん)|[请請][问問]|我想[问問]|我有一?[个個][问問][题題]",
)
RESTATING = _any_of(  # whose question it is, is left open
    rf"(?:{_LEAD}|[,\-] (?:so )?)(?:{_YES},? )?(?:so )?the question(?: here)?(?: is| was|'s)\b",
    r"という(?:ご)?質問|質問は|[问問][题題]是",
)
ATTRIBUTING = _any_of(
    r"\b(?:your|his|her) question (?:is|was)\b|\bthe question from\b|\brepeat the question\b",
    rf"\b(?:you're|you are|s?he's|s?he is|{_ANYONE}(?:'s| is)?"
    rf"|s?he) (?:just )?(?:asking|asked|asks),? (?:{_WH}|if|whether|about)\b",
    r"ご質問は|今の質問|同[学學](?:在)?[问問]|你的[问問][题題]是|你是[问問]",
)
CLARIFYING = _any_of(
    r"\b(?:sorry|you mean|you said|you're saying|are you (?:asking|saying))\b", r"ということですか|你是[说說]"
)
GOOD_QUESTION = _any_of(
    r"\b(?:good|great|excellent|interesting|fantastic|fair|nice|awesome) question\b",
    r"\bthanks? (?:you )?for (?:asking|the question)",
    r"(?:いい|良い|よい)ご?質問|好[问問][题題]|[问問]得好|[问問][题題](?:很|非常)好",
)

_FUNCTION_WORDS = """
    a an the this that these those it its is are was were be do does did can could would will should has have i we you
    what whats why how which where when who so and but or now then well ok okay of in on to for with at about if here
    there going get me us our your my の は が を に で す か ま と 的 是 了 吗 呢 我 你 们 这 那
"""
FUNCTION_WORDS = frozenset([*_FUNCTION_WORDS.split(), "0"])  # `tokens` makes every number a 0
