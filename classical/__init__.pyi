from .data.dataset import Dataset as Dataset
from .errors import AMError as AMError
from .errors import InputError as InputError
from .errors import LimitError as LimitError
from .labelling.problems import pose as pose
from .labelling.problems import pose_all as pose_all
from .labelling.subcontexts import Subcontexts as Subcontexts
from .settings import Settings as Settings
