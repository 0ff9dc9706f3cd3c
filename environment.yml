# The second way to install. In this folder:
#     conda env create -f environment.yml && conda activate coursekit && coursekit lab
# That is what a student needs. An instructor adds the rest:
#     pip install -e ".[teach,site,pdf,grading]"
name: coursekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - babel>=2.16
  - chardet>=7.4.3,!=7.5.*,!=7.6.*,!=7.7.*
  - contourpy>=1.3
  - filelock>=3.16
  - fonttools>=4.53
  - ipykernel>=6.29
  - ipywidgets>=8.1.2
  - jinja2>=3.1.4
  - joblib>=1.5
  - jupyterlab>=4.4
  - matplotlib-base>=3.9.2
  - nbformat>=5.10.4
  - numpy>=2.1
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pip>=24
  - platformdirs>=4
  - psutil>=5.9
  - scikit-learn>=1.6.1
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - xlrd>=2.0.1
  - pip:
      - jupyterlab-language-pack-fr-FR>=4.4
      - jupyterlab-language-pack-zh-CN>=4.4
      - noto-cjk-sans-otc==0.0.1
      - -e .
