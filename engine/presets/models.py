"""The models that a preset can train, each with its settings."""

from ..networks.settings import RecurrentSettings
from ..recurrent.forecaster import Forecaster, ForecastSettings
from ..recurrent.learner import RecurrentLearner
from ..word2vec.model import Word2Vec
from ..word2vec.settings import Word2VecSettings
from .preset import Model

RECURRENT = Model(RecurrentLearner, RecurrentSettings)
FORECASTER = Model(Forecaster, ForecastSettings)
WORD2VEC = Model(Word2Vec, Word2VecSettings)
