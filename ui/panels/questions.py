"""What each preset opens on: a question, and two sentences on the task.

A {name} stands for that setting, and {cell} for the cell's title.
"""

from typing import NamedTuple

from gatelab.engine.messages import N_


class Opening(NamedTuple):
    question: str
    task: str


OPENINGS = {
    "sum-threshold": Opening(
        N_("Can this {cell} learn to add up?"),
        N_(
            "It reads numbers {features} at a time, and must say whether their total is above or "
            "below {threshold:g}. What it remembers rides a conveyor belt from one timestep to "
            "the next."
        ),
    ),
    "one-sample": Opening(
        N_("Does a falling loss mean that it has learnt?"),
        N_(
            "This {cell} must say whether its numbers add up to more than {threshold:g}, and "
            "trains on just {samples:,} of the possible examples. Compare its loss with its score "
            "on held-out ones."
        ),
    ),
    "durian": Opening(
        N_("How does a cell forget one fruit and remember another?"),
        N_(
            "After each word, this {cell} must name the last fruit that it read. Watch the belt "
            "when a new fruit arrives."
        ),
    ),
    "because": Opening(
        N_("Can a cell know something, and keep quiet until it is asked?"),
        N_(
            "This {cell} must remember the latest fruit, but is asked for it only at “because”. "
            "Compare what the belt carries with what the cell lets out."
        ),
    ),
    "counter": Opening(
        N_("Can a cell learn to count?"),
        N_(
            "This {cell} reads ups and downs, and must say whether the count is above or below "
            "zero. Watch whether the belt rises and falls with the count."
        ),
    ),
    "adding": Opening(
        N_("Can a cell hold on to two numbers among {length}?"),
        N_(
            "Each timestep brings a number, and two of them are marked ★. At the end, the model "
            "must give the sum of those two."
        ),
    ),
    "first-symbol": Opening(
        N_("Can a cell remember the first of {length} symbols?"),
        N_(
            "One symbol comes first, and every later timestep brings a distraction. At the end, "
            "the model must name the first symbol."
        ),
    ),
    "digit-caption": Opening(
        N_("How does one picture become a word?"),
        N_(
            "The picture of a digit sets the first state of this {cell}. From that alone it must "
            "spell the digit's name, one letter at each timestep."
        ),
    ),
    "melody": Opening(
        N_("Can one note bring back a whole tune?"),
        N_(
            "This {cell} memorises a few tunes, each of which starts on its own note. Given that "
            "note, it must play the rest, one beat at each timestep."
        ),
    ),
    "entailment": Opening(
        N_("Does the second sentence follow from the first?"),
        N_(
            "This {cell} reads two short sentences, one word at each timestep. From its last "
            "hidden state alone, it must say whether the second follows, contradicts or neither."
        ),
    ),
    "word-sense": Opening(
        N_("What if a word's meaning depends on the next word?"),
        N_(
            "This {cell} tags every word, and one word has three senses that only the word after "
            "it tells apart. A bidirectional model also reads backward, so it can see that word."
        ),
    ),
    "depth": Opening(
        N_("Do two layers share the work?"),
        N_(
            "At each timestep, an odd number of 1s adds one to a count and an even number takes "
            "one away. This {cell} must say whether the count is above 0."
        ),
    ),
    "numbers": Opening(
        N_("Can a network translate numbers into Korean?"),
        N_(
            "The encoder reads an English number and sums it up in a context vector. From that "
            "alone, the decoder must write the number in Korean."
        ),
    ),
    "dates": Opening(
        N_("Can a network rewrite a date?"),
        N_(
            "The encoder reads a date letter by letter and sums it up in a context vector. From "
            "that alone, the decoder must write it as year-month-day."
        ),
    ),
    "reverse": Opening(
        N_("How much fits in one vector?"),
        N_(
            "The encoder reads up to {length} digits, and the decoder must write them backwards. "
            "They all pass through the context vector, which is the model's bottleneck."
        ),
    ),
    "arrays": Opening(
        N_("What goes on inside your own model?"),
        N_(
            "Load a run from engine.fit, or a PyTorch model, under Save and load. Until then, a "
            "model learns to tell whether a wave speeds up or slows down."
        ),
    ),
    "sentiment": Opening(
        N_("Which words make up its mind?"),
        N_(
            "This {cell} reads a text and must give it the right label, such as positive or "
            "negative. Type a sentence, and watch its answer move word by word."
        ),
    ),
    "names": Opening(
        N_("Can a network invent names?"),
        N_(
            "This {cell} learns to predict the next character of a name. Fed its own guesses, it "
            "writes names of its own."
        ),
    ),
    "shakespeare": Opening(
        N_("Can a network learn to write, one character at a time?"),
        N_(
            "This {cell} learns to predict the next character of a text. Fed its own guesses, it "
            "writes a text of its own."
        ),
    ),
    "next-word": Opening(
        N_("Can a network guess the next word better than counting can?"),
        N_(
            "This {cell} is a language model: after each word of a book, it gives every word a "
            "probability of coming next. Its rival only counts which word follows which."
        ),
    ),
    "pairs": Opening(
        N_("Can a network turn one text into another?"),
        N_(
            "The encoder reads the first text of a pair and sums it up in a context vector. From "
            "that, the decoder must write the second."
        ),
    ),
    "forecast": Opening(
        N_("What comes next in the series?"),
        N_(
            "This {cell} reads the latest values of a series and must predict the next. It is "
            "tested on the held-out end of the series, against a simple baseline."
        ),
    ),
    "word2vec-toy": Opening(
        N_("Can a word's meaning be a place on a map?"),
        N_(
            "Each word has an embedding, drawn here as a point. Every update pulls together words "
            "that occur near each other, and pushes random pairs apart."
        ),
    ),
    "word2vec": Opening(
        N_("Can a network find related words just by reading?"),
        N_(
            "Each word has an embedding of many numbers, flattened here into a map. Words that "
            "are used alike drift together, though nothing tells the model what they mean."
        ),
    ),
}

WITH_ATTENTION = Opening(
    N_("Where does the decoder look?"),
    N_(
        "The encoder reads the input, and the decoder writes the answer. With attention, the "
        "decoder may look back at the whole input for each symbol that it writes."
    ),
)
YOUR_OWN = Opening(
    N_("What goes on inside your own model?"),
    N_("This is your {cell}. Type an input, and follow it through the gates."),
)
