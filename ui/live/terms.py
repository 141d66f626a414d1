"""The field's terms. Wherever a sentence uses one, it explains itself on hover, tap and focus."""

import re
from functools import cache, lru_cache

from markupsafe import Markup, escape

from gatelab.engine.messages import N_, _, reader_language

TERMS = {
    N_("Adam"): N_("A way to make updates that gives each weight a learning rate of its own."),
    N_("attention"): N_("Lets the decoder look back at every input, weighting the useful ones."),
    N_("backpropagation"): N_(
        "Works out every weight's gradient by going backward from the loss, one operation at a "
        "time."
    ),
    N_("baseline"): N_("The score of a simple method. A model has learnt only if it does better."),
    N_("bidirectional"): N_("One cell reads the sequence forward, and a second reads it backward."),
    N_("bigram"): N_("Predicts each symbol from the one before it alone."),
    N_("bottleneck"): N_("However long the input is, all of it must fit in a vector of one size."),
    N_("candidate"): N_("The new value that the cell offers to its memory, from −1 to 1."),
    N_("cell state"): N_("An LSTM's memory, c: numbers that it carries along the sequence."),
    N_("chrono"): N_("Forget biases spread out so that units start with memories of all lengths."),
    N_("clipping"): N_("Shrinks a gradient that is larger than a limit, before it is used."),
    N_("context vector"): N_(
        "The numbers that sum up the input, and that the decoder starts from."
    ),
    N_("correlation"): N_("How closely two things rise and fall together, from −1 to 1."),
    N_("decoder"): N_("The part of the model that writes the answer, one symbol at a time."),
    N_("embedding"): N_("A list of learnt numbers that stands for a word or a character."),
    N_("encoder"): N_("The part of the model that reads the input and sums it up in numbers."),
    N_("epoch"): N_("One pass through all of the training data."),
    N_("forget bias"): N_("How far open the forget gate starts. Higher keeps memories for longer."),
    N_("forget gate"): N_("Decides how much of the memory to keep: 0 is none, and 1 is all."),
    N_("gate"): N_("A number from 0 (shut) to 1 (open) that decides how much gets through."),
    N_("gradient"): N_("How much the loss would change if a number were a little larger."),
    N_("GRU"): N_("Gated recurrent unit: a cell with two gates, whose output is also its memory."),
    N_("held-out"): N_("Kept out of training, so that it shows how the model does on new data."),
    N_("hidden state"): N_("The cell's output, h. It goes on to the next timestep and the answer."),
    N_("input gate"): N_("Decides how much of the new value to add to the memory."),
    N_("learning rate"): N_("How far each update moves the weights."),
    N_("log-odds"): N_("A probability on another scale: 0 is 50%, +2 is 88%, and −2 is 12%."),
    N_("loss"): N_("How wrong the model's answers are, as one number. Training makes it smaller."),
    N_("LSTM"): N_("Long short-term memory: a cell that guards its memory with three gates."),
    N_("norm"): N_("The length of a vector: one number for the size of the whole gradient."),
    N_("output gate"): N_("Decides how much of the memory the cell shows in its output."),
    N_("parameter"): N_("One of the numbers that training changes: a weight or a bias."),
    N_("PCA"): N_("Flattens many dimensions into a few, keeping as much of the spread as it can."),
    N_("perplexity"): N_("How many choices the model hesitates between, on average. 1 is perfect."),
    N_("recall"): N_("The share of a class's rows that the model labels rightly."),
    N_("reset gate"): N_("Decides how much of the memory is used to make the new value."),
    N_("RNN"): N_("Recurrent neural network: it reads one input at a time, and keeps a state."),
    N_("seed"): N_("The number that fixes every random choice. Another seed gives another run."),
    N_("SGD"): N_("Plain gradient descent: each update is the gradient times the learning rate."),
    N_("softmax"): N_("Turns a score for each answer into probabilities that add up to 1."),
    N_("t-SNE"): N_("Flattens many dimensions into two, keeping near points near each other."),
    N_("teacher forcing"): N_(
        "In training, the decoder is fed the right symbol from the timestep before, in place of "
        "the one that it wrote."
    ),
    N_("temperature"): N_("At 0 the likeliest symbol is always taken. Higher takes more chances."),
    N_("TF-IDF"): N_("Describes a text by the words that it uses, counting rare words for more."),
    N_("timestep"): N_("One place in a sequence: the model reads one input at each."),
    N_("token"): N_("One piece of a text as the model reads it: a word or a character."),
    N_("unit"): N_("One of the numbers in a cell's state, with gates of its own."),
    N_("update"): N_("One small change of all the weights, made from one batch of examples."),
    N_("update gate"): N_("Decides how much of the memory to keep, and how much to replace."),
    N_("validation"): N_("Rows kept out of training, and used to choose which weights to keep."),
}


def explained(text: str) -> Markup:
    """The text, with the first use of each term marked."""
    return _explained(text, reader_language.get())


@lru_cache(2000)
def _explained(text: str, language: str) -> Markup:
    pattern, meanings = _glossary(language)
    unused = dict(meanings)

    def mark(found: re.Match[str]) -> str:
        if meaning := unused.pop(found[1].lower(), None):
            return f'<span class="term" tabindex="0" aria-description="{meaning}">{found[0]}</span>'
        return found[0]

    return Markup(pattern.sub(mark, escape(text)))


@cache
def _glossary(language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    meanings: dict[str, str] = {_(term).lower(): escape(_(text)) for term, text in TERMS.items()}
    longest_first = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    # An English term may be plural, and a Korean one may have a particle after it.
    return re.compile(rf"(?<!\w)({longest_first})s?(?![a-z])", re.IGNORECASE), meanings
