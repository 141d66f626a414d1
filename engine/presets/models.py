"""The models that a preset can train, each with its settings."""

from ..networks.settings import RecurrentSettings
from ..recurrent.forecaster import Forecaster, ForecastSettings
from ..recurrent.learner import RecurrentLearner
from ..recurrent.truncation import StreamLearner, TruncatingLearner, TruncationSettings, WordLearner
from ..word2vec.learners import VectorLearner
from ..word2vec.settings import Word2VecSettings
from .preset import Model

RECURRENT = Model(RecurrentLearner, RecurrentSettings)
FORECASTER = Model(Forecaster, ForecastSettings)
TRUNCATING = Model(TruncatingLearner, TruncationSettings)
STREAMING = Model(StreamLearner, TruncationSettings)
LANGUAGE_MODEL = Model(WordLearner, TruncationSettings)
WORD2VEC = Model(VectorLearner, Word2VecSettings)  # type: ignore[type-abstract]
