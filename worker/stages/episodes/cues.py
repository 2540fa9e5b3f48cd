"""What teachers say around an episode, in English, Japanese and Chinese. No cue states an episode by itself."""

import re
from collections.abc import Sequence

from app.timeline.model import Span

READ_LETTERS = 600  # of a sentence: more than anyone says in one, and it bounds the time of a match


class Cue:
    """Holds for a sentence that has any of the patterns, unless it also has `unless`."""

    def __init__(self, *patterns: str, unless: str = "(?!)") -> None:
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE)
        self._exception = re.compile(unless, re.IGNORECASE)

    def holds(self, sentence: Span) -> bool:
        text = (sentence.text or "")[:READ_LETTERS].replace("’", "'")
        return bool(self._pattern.search(text)) and not self._exception.search(text)

    def among(self, sentences: Sequence[Span]) -> list[Span]:
        return [sentence for sentence in sentences if self.holds(sentence)]


_LET_US = r"\b(?:let's|let us|we'll|we will|we're (?:going to|gonna)|we are going to|we can|shall we|should we)"
_I_WILL = r"\b(?:let me|I'll|I will|I'm (?:going to|gonna)|I am going to|I want to|I'd like to|I would like to|I can)"
_FEW_WORDS = r"(?: [\w'-]+,?){0,3}?"
_COUNT = r"(?:\d+|an?|one|two|three|four|five|ten|fifteen|twenty|thirty|a few|a couple(?: of)?|some|half a)"
_A_WHILE = rf"(?:about |like |maybe |another )?{_COUNT}(?: or \w+)?(?: more)? (?:minutes?|seconds|moments?)"
_ANOTHER_TIME = (
    r"\b(?:later|last (?:time|week|lecture)|next (?:time|week|lecture)|tomorrow|yesterday|at home|homework)\b"
    r"|後で|あとで|前回|次回|来週|宿題|上次|下次|下周|回去|课后|待会"
)
_A_BREAK = r"break\b(?![- ](?:from|down|up|even|point|statement|it|this|that|the|out|into)\b)"

OPENING = Cue(
    rf"{_LET_US}{_FEW_WORDS} (?:get (?:started|going)|begin|start|make a start)(?: now| here| then)?(?:[.,!?]|$)",
    r"\bgood (?:morning|afternoon|evening)\b|\bwelcome(?: back| to| every| all|[.,!])|\b(?:hello|hi),? every",
    r"\btime to (?:start|begin|get started)\b|\btoday,? (?:we're|we are|we'll|we will|I'm|I'll|I want)\b",
    r"始めま(?:す|しょう)|はじめま(?:す|しょう)|おはようございます|こんにちは|开始上课|上课了|我们开始|同学们好|大家好",
)
FAREWELL = Cue(
    r"\bsee you (?:all |guys )?(?:next|on|tomorrow|then|in|\w+day)\b|\bhave a (?:good|nice|great) (?:week|day)",
    r"\b(?:that's (?:it|all)|(?:we're|we are) done|enough|all I have) for (?:today|this week)\b|\bclass dismissed\b",
    rf"{_LET_US} (?:stop|end|finish|leave it) (?:here|there)(?: for today)?[.,!]",
    r"\bthanks?(?: you)?,? every(?:one|body)",
    r"(?:今日|本日)は(?:ここまで|これで|以上)|(?:授業|講義)を終わ|また来週|お疲れ(?:様|さま)でした|下课|今天就(?:讲|上)?到这|下[周次]见",
)
BREAK_CALLED = Cue(
    rf"{_LET_US}{_FEW_WORDS} (?:take|have|do|go (?:to|on|for)) (?:a|the|our){_FEW_WORDS} {_A_BREAK}",
    rf"\b(?:time for (?:a|the|our){_FEW_WORDS}|minutes?'?|coffee|lunch|go to(?: a| the)?) {_A_BREAK}",
    r"\bbreak (?:time|until|till|now|for (?:lunch|coffee|\w+ minutes))\b|\blet's take (?:five|ten)[.!]",
    r"休憩(?:に|を)?(?:し|と|取|入|はさ|挟)|分間?の?休憩|休息(?:一下|一会|.{1,3}分钟)|课间休息",
    unless=rf"\b(?:after|before|during|no|without) (?:the |a |our )?(?:\w+ )?break|n't\b.{{0,20}}break|{_ANOTHER_TIME}"
    r"|\b(?:exercises?|try|work on|practi[sc]e|coding|solve|quiz)\b|休憩(?:の[後前]|なし)|不休息",
)
BACK_FROM_BREAK = Cue(
    r"\bwelcome back\b|\b(?:we're|we are) back\b|\b(?:before|during|had a (?:good|nice)(?: \w+)?) (?:the )?break\b",
    r"再開し|休憩の?前|休息(?:之)?前|继续上课",
)
RESUMING = Cue(
    rf"{_LET_US}{_FEW_WORDS} (?:continue|resume|carry on|get (?:started|going|back)|start again|pick up)\b",
    r"続きを|続けま|我们继续|接着讲",
)

TASK_SET = Cue(
    rf"\b(?:take|spend|give you(?: guys| all)?) {_A_WHILE}(?: or two)?(?: to| and| on| for|[.,]|$)",
    rf"\b(?:you have|you've got|you get) {_A_WHILE} (?:to|for)\b|\bwant you to do (?:it|this) in {_A_WHILE}",
    r"\b(?:talk|turn|discuss|chat|compare|check|work|share)\b.{0,30}\b(?:to|with) (?:your|a|the) "
    r"(?:neighbou?rs?|partners?|groups?|tables?|(?:person|people) (?:next|beside|around|sitting))",
    r"\b(?:work|discuss|do (?:this|it)|get)\b.{0,20}\bin(?:to)? (?:pairs|(?:small |your )?groups|twos|threes)\b",
    r"\b(?:among(?:st)? yourselves|think.pair.share|your turn|you try (?:it|this|these|one)|off you go|have a go)\b",
    r"\b(?:try|do|work|solve)\b.{0,25}\b(?:on your own|(?:by |for )?yoursel(?:f|ves))\b|\bgo ahead and (?:try|work)\b",
    r"\b(?:want|like) you(?: all| guys)? to (?:try|work|solve|discuss|write down|practi[sc]e|figure out)\b",
    r"(?:^|\b(?:so|now|right|okay|ok|please),? )(?:try|work on|work through) (?:these|this (?:one|problem|exercise))\b",
    r"\b(?:here's|this is|time for|go to) (?:an?|the|our|your) (?:\w+ )?(?:exercise|board question|worksheet)",
    r"\bexercises? (?:time|session|until)\b|\byou're (?:going to (?:do|try) (?:this|these)|on your own)\b",
    r"\b(?:that's|it's) your (?:job|task)\b|\bwant (?:each|every one|all) of you to\b",
    r"(?:解いて|やって|考えて|話し合って|相談して|書いて)(?:みて)?(?:ください|下さい)|(?:ペア|グループ|隣の人)[でと]|分間?(?:時間を|差し上げ|あげ)",
    r"(?:大家|你们|同学们|自己).{0,8}(?:做一下|算一下|试一[下试]|练习|讨论)|给(?:大家|你们).{1,4}分钟|小组讨论|同桌",
    unless=rf"\b(?:I|it|that|this|me)(?:'ll| will| would| might| may| can| to)? (?:take|spend)\b|{_ANOTHER_TIME}"
    r"|\b(?:let's|we'll)\b.{0,20}\b(?:take|spend)\b|(?<!exercise )\bbreak\b(?! down)",
)
RECONVENING = Cue(
    r"\b(?:come|bring it|get|bring you) back together\b|\btime(?:'s| is) up\b|\b(?:pens|pencils) down\b",
    rf"{_LET_US}{_FEW_WORDS} (?:come back|regroup|reconvene|go (?:over|through) (?:it|this|the (?:answer|solution)))",
    rf"{_LET_US}{_FEW_WORDS} (?:discussion|discuss (?:it|this)|see (?:what you|how you))\b|\bwelcome back\b",
    r"そこまで|答え合わせ|解説し|時間です|时间到|对一下答案|一起来看",
)
COUNTDOWN = Cue(
    rf"\b(?:{_COUNT} more seconds|another {_COUNT} seconds|{_COUNT} seconds left|last chance to (?:vote|click))\b",
    r"^(?:(?:ok|okay|all right|alright|so),? )?(?:5|10|five|ten) seconds[.,!]",
    r"あと.{1,3}秒|締め切ります|还有.{1,3}秒",
)

POLL_OPENED = Cue(
    r"\bclickers?\b|\bclick(?:ed)? in(?: there| now| yet|[.,]|$)|\b(?:mentimeter|kahoot|slido|poll everywhere)\b",
    rf"(?:{_LET_US}|{_I_WILL}){_FEW_WORDS} (?:vote|(?:take|do|have|run|open) (?:a|the)(?: \w+)? (?:vote|poll))\b",
    r"\b(?:please|go ahead and|everyone|everybody) vote\b|\bvote (?:now|again)\b|\bpoll is (?:open|up)\b",
    r"クリッカー|投票して(?:ください|み)|答题器|(?:请|大家)投票|投个票",
    unless=r"\b(?:register|buy|bring|grade|points|credit|last (?:time|week)|next (?:time|week))\b",
)
HANDS_ASKED = Cue(
    r"\b(?:raise|put up) your hands?\b|\bhands up\b|\bshow of hands\b|\bput your hands? up\b",
    r"\bhow many (?:of you|people)(?: guys| here)? (?:think|say|said|got|chose|vote|would|believe|agree)\b",
    r"\bwho (?:thinks|votes|says)\b[^.]*\?|手を[挙あ]げて|挙手|と思う人|举手|举个手",
    unless=r"\b(?:questions?|stuck|help)\b|質問|问题",
)

NEXT_OPTION = Cue(r"^(?:and |ok,? )?(?:how about|what about|who)\b.{0,40}\?|\bhow many (?:of you|for)\b")

_SHOWN = r"(?:demo|demonstration|simulation|animation|experiment)"
SHOWING_BEGUN = Cue(
    rf"(?:{_I_WILL}|{_LET_US}){_FEW_WORDS} (?:show you|do|run|start|finish|try|look at|see)\b.{{0,25}}\b{_SHOWN}\b",
    r"\b(?:here's|here is|this is|there's|time for|have) (?:an?|another|the|our) (?:\w+ )?demo(?:nstration)?\b",
    rf"(?:{_I_WILL}|\blet's){_FEW_WORDS} (?:run (?:it|this|that|the|our)\b(?! through)|demo\b)",
    r"\bI(?:'m going to| will)? need (?:an?|one|two|some) volunteers?\b",
    r"(?:実演|実験|デモ|実行)を?(?:して|やって|お見せ)(?:み|し)ま|演示一下|做个实验|运行一下|给大家演示",
    unless=rf"\b(?:thought experiment|(?:can|could) do \w+ experiment|(?:before|after) we|suppose|imagine)\b"
    rf"|\b(?:so I can|in the demo)\b|{_ANOTHER_TIME}",
)
WATCHING = Cue(
    r"\byou (?:can |will |should )?(?:clearly |actually )?(?:see|hear)\b|\b(?:watch|listen|whoa|wow|oops)\b",
    r"\b(?:see (?:what happens|how it goes|it\.)|look at (?:that|this)[.!])",
    r"\b(?:t?here (?:it|we|you) go|it work(?:s|ed)[.!])",
    r"\b(?:switch|turn)(?:ed)? (?:it |this )?(?:on|off)\b|\b(?:run|try|do) (?:it|this|that)(?: \w+)? again\b",
    r"\b(?:I|we|let's|let me)(?:'ll| will)? (?:run|rerun|click|press|type|pour|shake|let (?:it|this) go)\b",
    rf"\b(?:it prints|it's running|{_SHOWN})\b",
    r"見てください|ご覧|見えます|聞こえます|動きま|表示され|大家看|可以看到|听到|你们看",
)

COURSE_MATTER = Cue(
    r"\b(?:exams?|midterms?|quiz(?:zes)?|problem sets?|p-?sets?|homeworks?|assignments?)\b",
    r"\b(?:coursework|syllabus|deadlines?|course (?:web ?)?(?:site|page))\b",
    r"\b(?:office hours|recitations?|due date|your grades?|grading|lab reports?|attendance)\b",
    r"試験|テスト|宿題|課題|レポート|成績|出席|シラバス|休講|補講|考试|作业|测验|成绩|考勤|答疑|期[中末]",
)
LOGISTICS = Cue(
    r"\b(?:due(?! to)|posted|submit\w*|hand(?:ed)? in|turn(?:ed)? in|upload\w*)\b",
    r"\b(?:sign up|register|extension|graded|worth)\b",
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tomorrow|tonight|next week|midnight|[ap]\.m|o'clock|room)\b",
    r"\b(?:percent of|open.book|closed.book|office hours|deadlines?|syllabus|mandatory|optional|website)\b|% of",
    r"提出|締め?切|来週|曜日|までに|範囲|持ち込み|截止|提交|下周|[周期][一二三四五六日]|之前交|范围|[开闭]卷",
)
